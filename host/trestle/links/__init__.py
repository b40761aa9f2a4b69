"""How nodes reach the host: the wire protocol, MQTT and USB serial."""
