sconce_add_layer(assets PUBLIC sconce_core)
