"""How messages reach the host: the MQTT client, the embedded broker and USB serial."""
