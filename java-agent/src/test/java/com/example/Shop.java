package com.example;

import wrench.agent.Fixture;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Methods;

/** An application with its probes written out, in a package that is not the agent's. */
public final class Shop {
  public final MethodInfo sell;
  public final MethodInfo price;
  public final MethodInfo newReceipt;

  public Shop(Methods methods) {
    sell = Fixture.include(methods, Shop.class.getName(), "sell");
    price = Fixture.include(methods, Shop.class.getName(), "price");
    newReceipt = Fixture.include(methods, Receipt.class.getName(), "<init>");
  }

  /** Prices each item, of which every tenth throws, and makes one receipt. */
  public void sell(int items) {
    Object token = WrenchProbe0.enter(sell.id);
    for (int item = 1; item <= items; item++) {
      price(item);
    }
    new Receipt(newReceipt.id);
    WrenchProbe0.exit(token);
  }

  private void price(int item) {
    Object token = WrenchProbe0.enter(price.id);
    if (item % 10 == 0) {
      WrenchProbe0.thrown(token, price.id);
    } else {
      WrenchProbe0.exit(token);
    }
  }

  private static final class Receipt {
    Receipt(int id) {
      WrenchProbe0.made(WrenchProbe0.enter(id), id, getClass(), Receipt.class);
    }
  }
}
