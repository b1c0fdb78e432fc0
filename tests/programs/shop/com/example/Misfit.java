package com.example;

/** Loads a class that has the name of a hooked one, and none of its methods. */
public final class Misfit {
  public static void main(String[] arguments) throws Exception {
    System.out.println(Class.forName("org.springframework.web.servlet.DispatcherServlet").getName());
    Work.steps(1);
  }
}
