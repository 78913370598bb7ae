sconce_add_tests(bake Sconce::bake TBB::tbb)
