package hazards;

import org.mockito.Mockito;

/** Has Mockito rewrite a class in mid-run. */
public class Mocking {
  static final class Service {
    int answer(boolean big) {
      return big ? 42 : 1;
    }
  }

  public static void main(String[] arguments) {
    Service real = new Service();
    int sum = real.answer(true);
    Service mock = Mockito.mock(Service.class);
    Mockito.when(mock.answer(true)).thenReturn(100);
    System.out.println("sum: " + (sum + mock.answer(true) + real.answer(false)));
  }
}
