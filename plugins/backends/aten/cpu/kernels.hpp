#pragma once

#include "aten/activation.hpp"
#include "aten/cpu/factors.hpp"

// Vector kernels, each for one thread's share of the work. Their results are in fp32. A result's sums run in an order
// that its own row decides, so its bits depend neither on how the work is shared out nor on the rest of the batch.

namespace editgauge::aten::cpu {

/// activation(tokens * weights + bias + residual), for a block of the result.
struct Product {
  const float* tokens;  ///< [rows, depth], without gaps
  const float* panels;  ///< the weights: [panels, depth, panel width], padded with zeros
  const float* bias;
  const float* residual;  ///< laid out as the result; or null
  float* result;
  Index result_stride;
  Index rows;
  Index depth;  ///< in words, with the trailer
  Index columns;
  Activation activation;
};

/// One head's part of some tokens, wherever they lie.
struct Rows {
  float* first;
  Index stride;
  Index count;
  const Index* numbers = nullptr;  ///< which rows, if not the first `count`
  Index spare_number = -1;         ///< stands for `spare`
  float* spare = nullptr;
};

/// softmax(queries * keys^T / sqrt(width) + bias) * values, for one head.
struct Attention {
  Rows queries;  ///< at most Kernels::most_queries
  Rows keys;
  Rows values;
  Rows result;
  Index width;  ///< at most Kernels::widest_head

  // If the keys are a square grid: each query's bias for the keys of each row, and then for those of each column.
  Index grid_side;  ///< at most half of Kernels::widest_head; 0 without a bias
  Rows bias;

  const float* blocks = nullptr;  ///< if calls share their keys and values: what Kernels::gather made of them all
};

/// LayerNorm of rows without gaps.
struct Norm {
  const float* tokens;
  const float* weight;
  const float* bias;
  float* result;
  Index rows;
  Index width;
  float epsilon;
  Activation activation;
};

struct Kernels {
  static constexpr Index most_queries = 288;
  static constexpr Index keys_a_block = 64;
  static constexpr Index widest_head = 128;

  Factors factors;
  Index panel_width;
  decltype(&cpu::encode) encode;
  void (*multiply)(const Product&);
  Index (*block_length)(Index width);
  void (*gather)(const Attention&, Index first_key, float* block);
  void (*attend)(const Attention&);
  void (*normalise)(const Norm&);
};

// The same source, compiled for each set of instructions and each type of factors.
// clang-format off
namespace avx2_fp32 { extern const Kernels kernels; }
namespace avx2_bf16 { extern const Kernels kernels; }
namespace avx2_int16 { extern const Kernels kernels; }
namespace avx2_int8 { extern const Kernels kernels; }
namespace avxvnni_int16 { extern const Kernels kernels; }
namespace avxvnni_int8 { extern const Kernels kernels; }
namespace avx512_fp32 { extern const Kernels kernels; }
namespace avx512_bf16 { extern const Kernels kernels; }
namespace avx512_int16 { extern const Kernels kernels; }
namespace avx512_int8 { extern const Kernels kernels; }
namespace amx_bf16 { extern const Kernels kernels; }
// clang-format on

}  // namespace editgauge::aten::cpu
