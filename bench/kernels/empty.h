KERNEL(empty, int unused) {}
