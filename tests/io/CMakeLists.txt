sconce_add_tests(io sconce_io_import)
