package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;
import static wrench.agent.rewrite.Hook.SELF;

import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Request;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/**
 * Netty's HTTP codecs, and so every server built on them. A request begins when its decoder passes
 * it on, and ends when the last of its response is encoded. The pipeline stays as it is.
 */
final class NettyAdvice extends Advice {
  private static final String HTTP = "io.netty.handler.codec.http.";
  private static final String STREAM_CODEC =
      "io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec";
  private static final String CONTEXT = "(Lio/netty/channel/ChannelHandlerContext;";

  private enum Action {
    DECODE,
    READ,
    ENCODE,
    CLOSE
  }

  private final Members.Kind message = new Members.Kind(HTTP + "HttpObject");
  private final Members.Kind head = new Members.Kind(HTTP + "HttpRequest");
  private final Members.Kind reply = new Members.Kind(HTTP + "HttpResponse");
  private final Members.Kind last = new Members.Kind(HTTP + "LastHttpContent");
  private final Members.Kind decoder =
      new Members.Kind(HTTP + "HttpRequestDecoder", HTTP + "HttpServerCodec", STREAM_CODEC);
  private final Members.Call handler = new Members.Call("handler", 0);
  private final Members.Call channel = new Members.Call("channel", 0);
  private final Members.Call method = new Members.Call("method", 0);
  private final Members.Call uri = new Members.Call("uri", 0);
  private final Members.Call status = new Members.Call("status", 0);
  private final Members.Call code = new Members.Call("code", 0);

  /** By channel. A client that pipelines has several, which are answered in order. */
  private final WeakTable<Request> unanswered = new WeakTable<>(RequestsFeature.MOST_PENDING);

  NettyAdvice() {
    super("Netty");
    String http = HTTP.replace('.', '/');
    String stream = STREAM_CODEC.replace('.', '/');
    hook(Action.DECODE).in(http + "HttpObjectDecoder").on("decode" + CONTEXT);
    hook(Action.DECODE).in(stream).on("decode" + CONTEXT);
    hook(Action.READ)
        .in("io/netty/channel/AbstractChannelHandlerContext")
        .on("fireChannelRead(Ljava/lang/Object;)")
        .passing(SELF, 0)
        .around()
        .from(Hook.Stage.REQUESTS);
    hook(Action.ENCODE).in(http + "HttpObjectEncoder", stream).on("encode" + CONTEXT).passing(0, 1);
    hook(Action.CLOSE)
        .in("io/netty/channel/DefaultChannelPipeline")
        .on("fireChannelInactive()")
        .passing(SELF, NOTHING)
        .from(Hook.Stage.REQUESTS);
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    if (action == Action.DECODE) {
      return decoder.has(first);
    }
    return action == Action.READ ? message.has(second) : !unanswered.isEmpty();
  }

  @Override
  protected Hook.Stage stageAt(Enum<?> action) {
    return Hook.Stage.REQUESTS;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.READ && decoder.has(handler.on(worker, first))) {
      return read(worker, channel.on(worker, first), second);
    }
    if (action == Action.ENCODE) {
      encode(worker, channel.on(worker, first), second);
    } else if (action == Action.CLOSE) {
      Object closed = channel.on(worker, first);
      for (Request each = unanswered.take(closed); each != null; each = unanswered.take(closed)) {
        // A response of no stated length ends with its connection.
        each.end(each.status, each.status == null);
      }
    }
    return null;
  }

  private Visit read(Worker worker, Object from, Object read) throws ReflectiveOperationException {
    Request request = unanswered.get(from);
    if (head.has(read)) {
      String target = String.valueOf(uri.on(worker, read));
      request = worker.routes.begin(String.valueOf(method.on(worker, read)), target);
      request.asynchronous = true;
      if (!unanswered.add(from, request)) {
        worker.routes.lackedRoom();
      }
    }
    return request == null ? null : Visit.begin(worker, request, null);
  }

  private void encode(Worker worker, Object to, Object part) throws ReflectiveOperationException {
    Request request = unanswered.oldest(to, false);
    if (request == null) {
      return;
    }
    if (reply.has(part)) {
      Integer answer = (Integer) code.on(worker, status.on(worker, part));
      // Of the 1xx answers, only a change of protocol is the last.
      request.status = answer != null && (answer >= 200 || answer == 101) ? answer : null;
    }
    if (last.has(part) && request.status != null) {
      unanswered.take(to);
      request.end(request.status, false);
    }
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    ((Visit) token).leave();
  }

  @Override
  protected void forget(boolean all) {
    unanswered.forget(all);
  }
}
