"""What the cases and runs are called. The suite reads this, so it imports no PyTorch."""

TSP, CVRP, PRODUCTS = "TSP100", "CVRP100", "products"
CPU, CUDA = DEVICES = "cpu", "cuda"
PUBLISHED, SHIPPED = "published", "shipped"
MODELS = {
    f"{problem}-{size}": (problem, size) for size in (PUBLISHED, SHIPPED) for problem in (TSP, CVRP)
}
ACTOR, HULL = POINTERS = "actor", "hull"

# A run's `instance` is a task, or a layer and a product.
SAMPLE, GREEDY, TRAIN, MEMENTO, EAS = "sample", "greedy", "train", "memento", "eas"
# Whether PyTorch decodes one instance at a time, as Wayfare does.
ALONE, TOGETHER = "alone", "together"
THREADED = (SAMPLE, TRAIN)
FORWARD, INPUTS, WEIGHTS = "forward", "gradient of the input", "gradient of the weights"

WIDEST, AVX2, PYTORCH, BLAS = "Wayfare", "AVX2 only", "PyTorch", "OpenBLAS"


def label(layer: str, product: str) -> str:
    return f"{layer}: {product}"
