sconce_add_layer(world PUBLIC sconce_scene)
