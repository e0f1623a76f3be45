"""The rules of Szalone Małpy (Crazy Monkeys), executable and verified. The board is assumed."""
