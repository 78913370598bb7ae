sconce_add_tests(world Sconce::runtime)
