"""The Admin Center. Importing a module registers its screens."""
