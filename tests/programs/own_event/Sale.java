public class Sale extends jdk.jfr.Event {
  public static void main(String[] arguments) {
    new Sale().commit();
  }
}
