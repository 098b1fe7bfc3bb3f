"""Pictures and datasets: reading, drawing and downloading them."""
