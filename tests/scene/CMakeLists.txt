sconce_add_tests(scene)
