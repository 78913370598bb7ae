sconce_add_tests(effects Sconce::runtime Sconce::platform)
