sconce_add_tests(core)
