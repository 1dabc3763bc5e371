/* What a program weighs without collide2d. */
int main(void) { return 0; }
