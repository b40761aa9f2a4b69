"""What the host tells lights and home automation over MQTT."""
