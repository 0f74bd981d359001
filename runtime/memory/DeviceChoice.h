// LOOPLIFT_DEVICE: makes a device OpenMP's default on every host thread.
#ifndef LOOPLIFT_RUNTIME_MEMORY_DEVICECHOICE_H
#define LOOPLIFT_RUNTIME_MEMORY_DEVICECHOICE_H

namespace looplift::runtime {

/// For when the runtime is loaded. It does nothing if the device is not there,
/// since code for it may yet be registered.
void chooseDeviceEarly();

/// For the start of each call. Warns, once, if there is no such device.
void chooseDeviceForThread();

} // namespace looplift::runtime

#endif
