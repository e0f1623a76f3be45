"""The rules, the settings and the named rule sets, as data. `malpy.specification` reads them."""
