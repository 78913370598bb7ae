sconce_add_layer(scene PUBLIC sconce_assets)
