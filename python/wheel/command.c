/* The wheel's command. Its code is in the shared library, so that the wheel holds that once. */
int wayfare_main(int count, char **arguments);

int main(int count, char **arguments) {
    return wayfare_main(count, arguments);
}
