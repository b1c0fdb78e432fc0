package com.example;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

final class OnNetty extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final EventLoopGroup LOOPS = new NioEventLoopGroup(2);
  private static final EventLoopGroup OTHER = new NioEventLoopGroup(1);

  static void serve(int rounds) throws Exception {
    Channel server =
        new ServerBootstrap()
            .group(LOOPS)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(new HttpServerCodec(), new HttpObjectAggregator(99), new OnNetty());
                  }
                })
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    int port = ((InetSocketAddress) server.localAddress()).getPort();
    Load.send(port, rounds, "/netty/now/#?token=hunter2", "/netty/other", "/netty/timer");
    for (EventLoopGroup loops : new EventLoopGroup[] {OTHER, LOOPS}) {
      loops.submit(Work::outside).sync();
      loops.shutdownGracefully(0, 1, TimeUnit.MINUTES).sync();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    Work.steps(1);
    if (request.uri().endsWith("other")) {
      OTHER.execute(() -> answer(context, 2));
    } else if (request.uri().endsWith("timer")) {
      OTHER.schedule(() -> answer(context, 3), 2, TimeUnit.MILLISECONDS);
    } else {
      answer(context, 1);
    }
  }

  static void answer(ChannelHandlerContext context, int steps) {
    Work.steps(steps);
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    response.headers().set("Content-Length", 0);
    context.writeAndFlush(response);
  }
}
