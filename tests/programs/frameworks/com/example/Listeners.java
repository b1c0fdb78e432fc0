package com.example;

import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.adapter.HandlerAdapter;
import org.springframework.kafka.listener.adapter.RecordMessagingMessageListenerAdapter;
import org.springframework.messaging.handler.annotation.support.DefaultMessageHandlerMethodFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.ScheduledMethodRunnable;

/** Each is called through what its framework calls it with, so no broker is needed. */
public class Listeners implements MessageListener {
  static void serve(int rounds) throws Exception {
    Listeners bean = new Listeners();
    var method = Listeners.class.getMethod("onOrder", String.class);
    var factory = new DefaultMessageHandlerMethodFactory();
    factory.afterPropertiesSet();
    var kafka = new RecordMessagingMessageListenerAdapter<String, String>(bean, method);
    kafka.setHandlerMethod(new HandlerAdapter(factory.createInvocableHandlerMethod(bean, method)));
    Runnable scheduled = new ScheduledMethodRunnable(bean, "nightly");
    for (int round = 0; round < rounds; round++) {
      kafka.onMessage(new ConsumerRecord<>("orders", 0, round, "key", "hunter2"), null, null);
      bean.onMessage(null);
      scheduled.run();
    }
  }

  @KafkaListener(topics = "orders")
  public void onOrder(String order) {
    Work.steps(1);
  }

  @Override
  public void onMessage(Message message) {
    Work.steps(2);
  }

  @Scheduled(cron = "0 0 0 * * *")
  public void nightly() {
    Work.steps(3);
  }
}
