package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives `opwright lsp` as an editor does, through lsp4j's client. */
@Timeout(60)
class LspTest implements LanguageClient {
  private static final String TOY =
      """
      isa toy
      memory mem: u8[u16]
      register r: u8[4]
      counter pc: u16
      operand Reg(n: u2) = r[n]  written "r{n}"
      "inc {d: Reg}"  000001 d  cycles 3  { d += 1 }
      """;

  @TempDir Path temporary;
  private Path folder;
  private final Map<String, BlockingQueue<List<Diagnostic>>> published = new ConcurrentHashMap<>();
  private final CompletableFuture<String> registered = new CompletableFuture<>();
  private LanguageServer server;
  private CompletableFuture<Integer> status;

  @BeforeEach
  void start() throws Exception {
    folder = Files.createDirectory(temporary.resolve("é b"));
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    status =
        CompletableFuture.supplyAsync(
            () ->
                Main.run(
                    List.of("lsp", "--isa", "z80", "--stdio"),
                    Channels.newInputStream(requests.source()),
                    Channels.newOutputStream(replies.sink()),
                    OutputStream.nullOutputStream()));
    var launcher =
        LSPLauncher.createClientLauncher(
            this,
            Channels.newInputStream(replies.source()),
            Channels.newOutputStream(requests.sink()));
    launcher.startListening();
    server = launcher.getRemoteProxy();
    assertTrue(
        server
            .initialize(new InitializeParams())
            .get()
            .getCapabilities()
            .getHoverProvider()
            .getLeft());
  }

  @AfterEach
  void stop() throws Exception {
    server.shutdown().get();
    server.exit();
    assertEquals(0, status.get());
  }

  private String uri(String name) {
    return folder.resolve(name).toUri().toString();
  }

  private List<Diagnostic> findings(String name) throws InterruptedException {
    return published.computeIfAbsent(uri(name), _ -> new LinkedBlockingQueue<>()).take();
  }

  private List<Diagnostic> open(String name, String text) throws InterruptedException {
    server
        .getTextDocumentService()
        .didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(uri(name), "", 1, text)));
    return findings(name);
  }

  private List<Diagnostic> type(String name, String text) throws InterruptedException {
    server
        .getTextDocumentService()
        .didChange(
            new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(uri(name), 2),
                List.of(new TextDocumentContentChangeEvent(text))));
    return findings(name);
  }

  private String hover(String name, int line, int column) throws Exception {
    var request =
        new HoverParams(new TextDocumentIdentifier(uri(name)), new Position(line, column));
    return server.getTextDocumentService().hover(request).get().getContents().getRight().getValue();
  }

  private Location definition(String name, int line, int column) throws Exception {
    var request =
        new DefinitionParams(new TextDocumentIdentifier(uri(name)), new Position(line, column));
    return server.getTextDocumentService().definition(request).get().getLeft().getFirst();
  }

  private List<String> completions(String name) throws Exception {
    var request = new CompletionParams(new TextDocumentIdentifier(uri(name)), new Position(0, 0));
    return server.getTextDocumentService().completion(request).get().getLeft().stream()
        .map(CompletionItem::getLabel)
        .toList();
  }

  @Test
  void servesADescription() throws Exception {
    assertEquals(List.of(), open("toy.isa", TOY));
    assertEquals(4, definition("toy.isa", 5, 10).getRange().getStart().getLine());
    assertTrue(hover("toy.isa", 5, 2).contains("000001dd  1 byte, 3 cycles"));
    Diagnostic mistake =
        type("toy.isa", TOY.replace("d += 1", "e += 1").replace("\n", "\r\n")).getFirst();
    assertEquals(new Position(5, 38), mistake.getRange().getStart());
    assertTrue(completions("toy.isa").containsAll(List.of("Reg", "operand")));
    assertEquals(List.of(), type("toy.isa", TOY));
  }

  @Test
  void servesAssembly() throws Exception {
    String text =
        "first: nop\n.again: jr .again\nsecond: jr .again\n.again: ld a,(ix+5)\n call first\n";
    assertEquals(List.of(), open("a.asm", text));
    assertTrue(hover("a.asm", 3, 9).matches("(?si).*dd 7e 05 +19 .*"), hover("a.asm", 3, 9));
    assertEquals(0, definition("a.asm", 4, 8).getRange().getStart().getLine());
    assertEquals(3, definition("a.asm", 2, 13).getRange().getStart().getLine());
    assertTrue(completions("a.asm").containsAll(List.of("djnz", "second", "hl")));
    assertEquals(
        4,
        type("a.asm", text.replace("call first", "call frist"))
            .getFirst()
            .getRange()
            .getStart()
            .getLine());
  }

  @Test
  void servesC() throws Exception {
    Files.writeString(folder.resolve("opwright.toml"), "isa = \"rv32imc\"\n");
    Files.writeString(folder.resolve("a.h"), "int twice(int);\n#define NEXT(x) ((x) + 1)\n");
    String text =
        "#include <stdint.h>\n"
            + "#include \"a.h\"\n"
            + "static_assert(sizeof(intptr_t) == 4);\n"
            + "int main(void) { return twice(NEXT(1)); }\n";
    assertEquals(List.of(), open("a.c", text));
    assertEquals(uri("a.h"), definition("a.c", 3, 26).getUri());
    assertTrue(hover("a.c", 3, 26).contains("int twice(int)"));
    Diagnostic mistake = type("a.c", text.replace("NEXT(1)", "NEXT((void) 0)")).getFirst();
    assertEquals(new Position(3, 30), mistake.getRange().getStart());
    assertEquals(1, type("a.c", text.replace("return", "int unused; return")).size());
  }

  @Test
  void followsTheProjectAndUnsavedText() throws Exception {
    Files.writeString(
        folder.resolve("opwright.toml"), "isa = \"toy.isa\"\nsources = [\"main.asm\"]\n");
    Files.writeString(folder.resolve("toy.isa"), TOY);
    Files.writeString(folder.resolve("main.asm"), "limit equ 3\n include \"part.asm\"\n");
    Files.writeString(folder.resolve("part.asm"), "");
    assertEquals(List.of(), open("part.asm", " inc r1\n db limit\n"));
    assertEquals(uri("main.asm"), definition("part.asm", 1, 5).getUri());
    assertTrue(hover("part.asm", 0, 2).contains("05"));
    open("toy.isa", TOY.replace("inc", "up"));
    assertEquals(0, findings("part.asm").getFirst().getRange().getStart().getLine());
  }

  @Test
  void takesUrisAsClientsWriteThem() throws Exception {
    Files.writeString(folder.resolve("b.inc"), " nop\n");
    int count = 0;
    for (String start : List.of("file://", "file://localhost", "file:")) {
      String uri = start + folder + "/[" + count++ + "]+50%.asm";
      var item = new TextDocumentItem(uri, "", 1, " include b.inc\n jp nowhere\n");
      server.getTextDocumentService().didOpen(new DidOpenTextDocumentParams(item));
      List<Diagnostic> found =
          published.computeIfAbsent(uri, _ -> new LinkedBlockingQueue<>()).take();
      assertEquals(
          List.of(1), found.stream().map(it -> it.getRange().getStart().getLine()).toList());
    }
  }

  @Test
  void noticesAProjectFileThatIsCreatedLater() throws Exception {
    assertEquals(1, open("a.asm", " db VALUE\n").size());
    Files.move(
        Files.writeString(folder.resolve("new"), "defines.VALUE = 7\n"),
        folder.resolve("opwright.toml"));
    assertEquals(List.of(), findings("a.asm"));
  }

  @Test
  void asksTheClientToWatchFiles() throws Exception {
    var workspace = new WorkspaceClientCapabilities();
    workspace.setDidChangeWatchedFiles(new DidChangeWatchedFilesCapabilities(true));
    var request = new InitializeParams();
    request.setCapabilities(new ClientCapabilities(workspace, null, null));
    server.initialize(request).get();
    server.initialized(new InitializedParams());
    assertEquals("workspace/didChangeWatchedFiles", registered.get());
  }

  @Override
  public CompletableFuture<Void> registerCapability(RegistrationParams request) {
    registered.complete(request.getRegistrations().getFirst().getMethod());
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams findings) {
    published
        .computeIfAbsent(findings.getUri(), _ -> new LinkedBlockingQueue<>())
        .add(findings.getDiagnostics());
  }

  @Override
  public void telemetryEvent(Object event) {}

  @Override
  public void showMessage(MessageParams message) {}

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void logMessage(MessageParams message) {}
}
