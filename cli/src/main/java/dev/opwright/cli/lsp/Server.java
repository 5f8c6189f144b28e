package dev.opwright.cli.lsp;

import dev.opwright.assembler.Dialect;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The life of a language server: from `initialize` to `exit`. */
public final class Server implements LanguageServer {
  /** As much as a command has, for input that is nested to the limits. */
  private static final long STACK_BYTES = 512L << 20;

  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().stackSize(STACK_BYTES).factory());
  private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Documents documents;
  private volatile boolean shutDown;

  private Server(AssemblyAnalysis assembly) {
    documents =
        new Documents(assembly, worker, findings -> client.join().publishDiagnostics(findings));
  }

  /** Serves until the client leaves. Gives whether it asked for a shutdown first. */
  public static boolean serve(
      InputStream in, OutputStream out, @Nullable String isa, @Nullable Dialect dialect) {
    var server = new Server(new AssemblyAnalysis(isa, dialect));
    ExecutorService listener =
        Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    var launcher =
        LSPLauncher.createServerLauncher(server, in, out, listener, consumer -> consumer);
    server.client.complete(launcher.getRemoteProxy());
    Future<Void> listening = launcher.startListening();
    listener.execute(
        () -> {
          try {
            listening.get();
          } catch (InterruptedException | ExecutionException _) {
            // However the input ends, so does the server.
          }
          server.exit();
        });
    return server.ended.join();
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams request) {
    var abilities = new ServerCapabilities();
    abilities.setTextDocumentSync(TextDocumentSyncKind.Full);
    abilities.setDefinitionProvider(true);
    abilities.setHoverProvider(true);
    abilities.setCompletionProvider(new CompletionOptions());
    return CompletableFuture.completedFuture(
        new InitializeResult(abilities, new ServerInfo("opwright")));
  }

  @Override
  public CompletableFuture<@Nullable Object> shutdown() {
    shutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    ended.complete(shutDown);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return new WorkspaceService() {
      @Override
      public void didChangeConfiguration(DidChangeConfigurationParams event) {}

      @Override
      public void didChangeWatchedFiles(DidChangeWatchedFilesParams event) {
        event.getChanges().forEach(change -> documents.changed(change.getUri()));
      }
    };
  }
}
