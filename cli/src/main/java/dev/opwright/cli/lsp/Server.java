package dev.opwright.cli.lsp;

import dev.opwright.assembler.Dialect;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesRegistrationOptions;
import org.eclipse.lsp4j.DynamicRegistrationCapabilities;
import org.eclipse.lsp4j.FileSystemWatcher;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Registration;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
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

  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().stackSize(STACK_BYTES).factory());
  private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Documents documents;
  private volatile boolean shutDown;
  private volatile boolean clientWatches;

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
    var polling =
        server.worker.scheduleWithFixedDelay(server.documents::poll, 1, 1, TimeUnit.SECONDS);
    boolean orderly = server.ended.join();
    polling.cancel(false);
    return orderly;
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams request) {
    clientWatches =
        Optional.ofNullable(request.getCapabilities())
            .map(ClientCapabilities::getWorkspace)
            .map(WorkspaceClientCapabilities::getDidChangeWatchedFiles)
            .map(DynamicRegistrationCapabilities::getDynamicRegistration)
            .orElse(false);
    var abilities = new ServerCapabilities();
    abilities.setTextDocumentSync(TextDocumentSyncKind.Full);
    abilities.setDefinitionProvider(true);
    abilities.setHoverProvider(true);
    abilities.setCompletionProvider(new CompletionOptions());
    return CompletableFuture.completedFuture(
        new InitializeResult(abilities, new ServerInfo("opwright")));
  }

  @Override
  public void initialized(InitializedParams event) {
    if (clientWatches) {
      // An included file may have any name.
      var all =
          new DidChangeWatchedFilesRegistrationOptions(
              List.of(new FileSystemWatcher(Either.forLeft("**/*"))));
      var watching = new Registration("files", "workspace/didChangeWatchedFiles", all);
      var _ = client.join().registerCapability(new RegistrationParams(List.of(watching)));
    }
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
