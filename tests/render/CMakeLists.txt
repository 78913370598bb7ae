sconce_add_tests(render Sconce::runtime Sconce::bake Sconce::platform)
