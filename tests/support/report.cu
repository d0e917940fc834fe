// Prints which compiler, headers and runtime were really used. Needs no GPU.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void add(int* sum) {
  *sum = 2 + 7;
}

int main() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
#ifdef __CUDACC_VER_MAJOR__
  std::printf("compiler=%d.%d ", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#endif
  std::printf("headers=%d.%d runtime=%d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10,
              runtime / 1000, runtime % 1000 / 10);
}
