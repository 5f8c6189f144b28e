package dev.opwright.emulator.engine;

/**
 * Steps and cycles, in the form in which regions count them. Fuel is at least either count, so one
 * test of it keeps to both limits; the other two say how far each count is below it.
 */
public record Cost(int fuel, int lessSteps, int lessCycles) {
  public static final Cost NONE = new Cost(0, 0, 0);

  public static Cost of(int steps, int cycles) {
    int fuel = Math.max(steps, cycles);
    return new Cost(fuel, fuel - steps, fuel - cycles);
  }

  public Cost plus(Cost other) {
    return new Cost(fuel + other.fuel, lessSteps + other.lessSteps, lessCycles + other.lessCycles);
  }

  public Cost minus(Cost other) {
    return new Cost(fuel - other.fuel, lessSteps - other.lessSteps, lessCycles - other.lessCycles);
  }
}
