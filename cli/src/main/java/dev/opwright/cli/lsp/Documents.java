package dev.opwright.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.inputs.Inputs;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/**
 * The open files. Each is read again when it changes, or when another that it read does; unsaved
 * text stands in for the file. All work happens on one thread, which skips texts that are outdated.
 */
final class Documents implements TextDocumentService {
  private static final class Document {
    final String uri;
    final Path file;

    /** The files that it has opened or looked for, each as it was on the disk. */
    final Map<Path, String> reads = new ConcurrentHashMap<>();

    volatile String text = "";
    volatile boolean stale;
    Analysis analysis = Analysis.failed(List.of());

    Document(String uri, Path file) {
      this.uri = uri;
      this.file = file;
    }
  }

  private final Map<Path, Document> open = new ConcurrentHashMap<>();
  private final AssemblyAnalysis assembly;
  private final Executor worker;
  private final Consumer<PublishDiagnosticsParams> publisher;

  Documents(
      AssemblyAnalysis assembly, Executor worker, Consumer<PublishDiagnosticsParams> publisher) {
    this.assembly = assembly;
    this.worker = worker;
    this.publisher = publisher;
  }

  /** Not through {@link java.net.URI}: clients leave spaces, brackets and accents unescaped. */
  private static Path pathOf(String uri) {
    if (!uri.regionMatches(true, 0, "file:", 0, "file:".length())) {
      return Path.of(uri.replaceAll("[^\\w.]", "_")).toAbsolutePath();
    }
    String path = uri.replaceFirst("(?i)file:(//(localhost)?(?=/))?", "");
    String escaped = path.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return new File(URLDecoder.decode(escaped, UTF_8)).toPath().toAbsolutePath().normalize();
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams event) {
    change(event.getTextDocument().getUri(), event.getTextDocument().getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams event) {
    change(event.getTextDocument().getUri(), event.getContentChanges().getLast().getText());
  }

  @Override
  public void didSave(DidSaveTextDocumentParams event) {}

  @Override
  public void didClose(DidCloseTextDocumentParams event) {
    String uri = event.getTextDocument().getUri();
    open.remove(pathOf(uri));
    worker.execute(() -> publisher.accept(new PublishDiagnosticsParams(uri, List.of())));
    changed(uri);
  }

  private void change(String uri, String text) {
    open.computeIfAbsent(pathOf(uri), file -> new Document(uri, file)).text = text;
    changed(uri);
  }

  void changed(String uri) {
    Path file = pathOf(uri);
    for (Document document : open.values()) {
      if (document.file.equals(file) || document.reads.containsKey(file)) {
        document.stale = true;
        worker.execute(() -> refresh(document));
      }
    }
  }

  /** Notices changes on the disk that no client reports, such as those outside its workspace. */
  void poll() {
    for (Document document : open.values()) {
      if (document.reads.entrySet().stream()
          .anyMatch(
              it ->
                  !open.containsKey(it.getKey())
                      && !it.getValue().equals(Inputs.stamp(it.getKey())))) {
        document.stale = true;
        worker.execute(() -> refresh(document));
      }
    }
  }

  private void refresh(Document document) {
    if (!document.stale || open.get(document.file) != document) {
      return;
    }
    document.stale = false;
    var earlier = new HashSet<>(document.reads.keySet());
    Inputs.Observer unsaved =
        file -> {
          document.reads.put(file, Inputs.stamp(file));
          earlier.remove(file);
          return open.get(file) instanceof Document other ? other.text : null;
        };
    document.analysis =
        Inputs.observed(unsaved, () -> analyse(document.file)).orNamesOf(document.analysis);
    document.reads.keySet().removeAll(earlier);
    publisher.accept(
        new PublishDiagnosticsParams(
            document.uri,
            document.analysis.findings().stream()
                .map(it -> Places.shownIn(document.file, it))
                .toList()));
  }

  private Analysis analyse(Path file) {
    try {
      if (CAnalysis.accepts(file)) {
        return CAnalysis.of(file, AssemblyAnalysis.projectOf(file), assembly.isa());
      }
      return DescriptionAnalysis.accepts(file) ? DescriptionAnalysis.of(file) : assembly.of(file);
    } catch (Refusal refusal) {
      return Analysis.failed(refusal.findings());
    }
  }

  /** A request's document, its line from 1, and the word there. */
  private record Query(Document document, int line, String word) {}

  private <T> CompletableFuture<T> answer(
      TextDocumentPositionParams request, T otherwise, Function<Query, T> job) {
    return CompletableFuture.supplyAsync(
        () -> {
          Document document = open.get(pathOf(request.getTextDocument().getUri()));
          if (document == null) {
            return otherwise;
          }
          boolean withDots =
              !DescriptionAnalysis.accepts(document.file) && !CAnalysis.accepts(document.file);
          String word =
              Places.wordAt(Source.of("", document.text), request.getPosition(), withDots);
          return job.apply(new Query(document, request.getPosition().getLine() + 1, word));
        },
        worker);
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams request) {
    return this.<List<? extends Location>>answer(
            request,
            List.of(),
            query -> {
              Document document = query.document;
              Span place =
                  document.analysis.definitionOf(query.word, document.file.toString(), query.line);
              return Stream.ofNullable(place == null ? null : Places.location(place)).toList();
            })
        .thenApply(Either::forLeft);
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams request) {
    return this.<List<CompletionItem>>answer(
            request,
            List.of(),
            query -> {
              Analysis analysis = query.document.analysis;
              return Stream.concat(
                      items(analysis.definitions().keySet(), CompletionItemKind.Variable),
                      items(analysis.words(), CompletionItemKind.Keyword))
                  .toList();
            })
        .thenApply(Either::forLeft);
  }

  private static Stream<CompletionItem> items(Collection<String> words, CompletionItemKind kind) {
    return words.stream()
        .map(
            word -> {
              var item = new CompletionItem(word);
              item.setKind(kind);
              return item;
            });
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams request) {
    return answer(
            request, "", query -> query.document.analysis.hover().apply(query.line, query.word))
        // Indented, so that Markdown shows users' text as it is.
        .<@Nullable Hover>thenApply(
            text ->
                text.isEmpty()
                    ? null
                    : new Hover(new MarkupContent(MarkupKind.MARKDOWN, text.indent(4))));
  }
}
