package com.example;

import java.util.concurrent.ThreadFactory;

/** Many threads that each take one lock once: {@code Churn COUNT platform|virtual}. */
public class Churn {
  static int total;

  public static void main(String[] args) throws Exception {
    ThreadFactory factory = args[1].equals("virtual") ? virtualThreads() : Thread::new;
    Thread[] batch = new Thread[20];
    for (int made = 0; made < Integer.parseInt(args[0]); ) {
      for (int i = 0; i < batch.length; i++) {
        batch[i] = factory.newThread(Churn::count);
        batch[i].setName("churn-" + made++);
        batch[i].start();
      }
      Help.join(batch);
    }
    System.out.println(total);
  }

  static synchronized void count() {
    total++;
  }

  static ThreadFactory virtualThreads() throws Exception {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }
}
