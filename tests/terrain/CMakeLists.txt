sconce_add_tests(terrain Sconce::runtime Sconce::bake Sconce::platform Sconce::export)
