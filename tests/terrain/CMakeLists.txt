sconce_add_tests(terrain Sconce::runtime Sconce::bake Sconce::platform sconce_export)
