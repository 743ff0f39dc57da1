"""Any rules of the family, compiled on real columns. The referee checks them."""
