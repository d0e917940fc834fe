// What `cudaenv doctor --compile` builds. It must compile with every toolkit from 7.5 on.
#include <cuda_runtime.h>
#include <stdio.h>

// Some compilers that nvcc allows fail on these.
#if __cplusplus >= 201103L
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#endif

__global__ void add(int a, int b, int* sum) {
  *sum = a + b;
}

int main() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  printf("compiler: %d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
  printf("headers: %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  if (runtime != 0) printf("runtime: %d.%d\n", runtime / 1000, runtime % 1000 / 10);
  fflush(stdout);

  int devices = 0;
  cudaError_t error = cudaGetDeviceCount(&devices);
  if (error != cudaSuccess || devices == 0) {
    printf("no device: %s\n", cudaGetErrorString(error));
    return 0;
  }
  int* on_device = NULL;
  int sum = 0;
  error = cudaMalloc((void**)&on_device, sizeof sum);
  if (error == cudaSuccess) {
    add<<<1, 1>>>(2, 7, on_device);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaMemcpy(&sum, on_device, sizeof sum, cudaMemcpyDeviceToHost);
  if (error == cudaSuccess) {
    printf("sum: %d\n", sum);
  } else {
    printf("failure: %s\n", cudaGetErrorString(error));
  }
  return 0;
}
