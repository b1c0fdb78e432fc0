class Greeter {
  private final String greeting = "hello from an instance";

  void main() {
    System.out.println(greeting);
  }
}
