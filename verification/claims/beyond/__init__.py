"""Results that are not the paper's: outside checks of both engines, and the adaptive student."""
