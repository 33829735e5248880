"""Keeping hum, rumble and other noises out of a voice's measures. A clean recording is left as it is."""
