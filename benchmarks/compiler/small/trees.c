/* A search tree and a list, with recursion and a function pointer. */
struct node {
  struct node *left, *right;
  unsigned key;
};

static struct node pool[100];
static struct node *unused, *list;
static unsigned total;

struct node *insert(struct node *root, unsigned key) {
  if (!root) {
    root = unused++;
    root->left = root->right = 0;
    root->key = key;
  } else if (key < root->key) {
    root->left = insert(root->left, key);
  } else {
    root->right = insert(root->right, key);
  }
  return root;
}

void visit(struct node *root, void (*action)(struct node *)) {
  if (root) {
    visit(root->left, action);
    action(root);
    visit(root->right, action);
  }
}

static void add(struct node *n) { total = (total << 1) + n->key; }

static void link(struct node *n) {
  n->left = list;
  list = n;
}

int main(void) {
  unsigned char round, i;
  unsigned key = 1;
  struct node *root, *p;
  for (round = 0; round < 4; round++) {
    unused = pool;
    root = list = 0;
    for (i = 0; i < 100; i++) root = insert(root, key = (key << 2) + key + 0x3619);
    visit(root, add);
    visit(root, link);
    for (p = list; p; p = p->left) total += p->key >> 8;
  }
  return total & 127;
}
