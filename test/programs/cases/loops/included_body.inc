out[i][j] += in[i - 1][j] + in[i][j + 1];
