sconce_add_layer(bake PUBLIC sconce_scene
    PRIVATE embree TBB::tbb Eigen3::Eigen meshoptimizer::meshoptimizer astcenc::astcenc)
target_compile_definitions(sconce_bake PRIVATE GLM_FORCE_INLINE) # Left to itself, GCC calls vector arithmetic.
target_include_directories(sconce_bake SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
