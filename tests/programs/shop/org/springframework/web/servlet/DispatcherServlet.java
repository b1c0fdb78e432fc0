package org.springframework.web.servlet;

/** Stands for a version of Spring that wrench does not know. */
public class DispatcherServlet {}
