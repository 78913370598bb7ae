sconce_add_tests(lighting Sconce::runtime Sconce::bake Sconce::platform)
