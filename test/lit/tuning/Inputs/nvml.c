/* Stands in for NVML. It has no function that changes a setting. */
#include <string.h>

static int started, gpu;

int nvmlInit_v2(void) { return started = 1, 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char *id, void **device) {
  return *device = &gpu, !started || strcmp(id, "0000:3B:00.0") != 0;
}

int nvmlDeviceGetClockInfo(void *device, int type, unsigned *mhz) {
  return *mhz = type == 1 ? 1755 : type == 2 ? 2619 : 1, device != &gpu;
}

int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts) {
  return *milliwatts = 312500, device != &gpu;
}
