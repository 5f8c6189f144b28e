#define twice(x) x x
#define self self + other
#define other self
#define call(f) f(1)
#define id(x) x
#define str(...) #__VA_ARGS__
#define xstr(...) str(__VA_ARGS__)
#define cat(a, b) a##b
#define cat3(a, b, c) [a ## b ## c]
#define empty
#define open id(
#define log(format, args...) print(format, ##args)
#define opt(a, ...) f(a __VA_OPT__(, ) __VA_ARGS__) __VA_OPT__(x##a) #__VA_OPT__(a)
#define plus +
#define f(a) a * g
#define g(a) f(a)
twice(twice(1)) self call(id) id(id)(2) open 3) f(2)(9);
str( a  "b\n"  '\'' , c ) xstr(a empty+empty b) xstr(id( x )y) str();
cat(1, e) cat(+, =) cat(self, ) cat(, ) cat3(, , x) cat3(a, , c) cat(L, "wide");
log("a") log("a", ) log("a", 1, 2);
#undef f
opt(1) opt(1, empty) opt(1, 2, 3);
+plus -id(-)1 id(a)id(b) id(/)id(*) id(1)id(.);
con\
tinued /* a comment
over lines */ <% %> <: :> __LINE__ id(
__LINE__) __COUNTER__ __COUNTER__;
#pragma push_macro("plus")
#undef plus
plus
#pragma pop_macro("plus")
plus
#line 100 "other.c"
__LINE__ __FILE__
