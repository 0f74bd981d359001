const char *label() { return "result"; }
