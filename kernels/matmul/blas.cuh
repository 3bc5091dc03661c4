#pragma once

#include <cublas_v2.h>
#include <stdexcept>

// A cuBLAS handle that works on one stream. cubench reports what is thrown as the point's reason for failing.
class Blas
{
  public:
    // Given a workspace of its own, cuBLAS does not allocate one while it is being timed.
    explicit Blas(cudaStream_t stream, void *workspace = nullptr, size_t workspace_bytes = 0)
    {
        require(cublasCreate(&handle));
        require(cublasSetStream(handle, stream));
        if (workspace)
            require(cublasSetWorkspace(handle, workspace, workspace_bytes));
    }

    Blas(const Blas &) = delete;

    ~Blas()
    {
        cublasDestroy(handle);
    }

    // C = A B for row-major matrices. cuBLAS sees their transposes, and so multiplies them in the other order.
    void multiply(float *c, const float *a, const float *b, int m, int n, int k) const
    {
        const float one = 1, zero = 0;
        require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
    }

  private:
    static void require(cublasStatus_t status)
    {
        if (status != CUBLAS_STATUS_SUCCESS)
            throw std::runtime_error(cublasGetStatusString(status));
    }

    cublasHandle_t handle;
};
