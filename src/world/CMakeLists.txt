sconce_add_layer(world PUBLIC sconce_scene)
# Its loops run over every particle, and GCC vectorises them only at -O3 and where comparisons cannot trap.
set_source_files_properties(particles/particle_system.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
